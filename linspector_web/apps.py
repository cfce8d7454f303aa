"""Gives the admin a name for the app."""

from django.apps import AppConfig


class Linspector(AppConfig):
    name = "linspector_web"
    verbose_name = "Linspector"
