from django.contrib import admin
from django.urls import path

from linspector_web.api import api
from linspector_web.pages import health, studies, views
from linspector_web.security import access, refusals

urlpatterns = [
    path("", views.form, {"template": "start/page.html"}, name="start"),
    path("textcnn/", views.form, {"template": "textcnn/page.html"}, name="textcnn"),
    path("pairs/", views.form, {"template": "pairs/page.html"}, name="pairs"),
    path("intervene/", views.form, {"template": "intervene/page.html"}, name="intervene"),
    path("compare/", views.form, {"template": "compare/page.html"}, name="compare"),
    path("study/", views.form, {"template": "study/form.html"}, name="study"),
    path("study/gather/", studies.gather, name="study-gather"),
    path("study/<uuid:run_id>/add/", studies.add, name="study-add"),
    path("runs/", views.your_runs, name="your-runs"),
    path("runs/<uuid:run_id>/", views.run, name="run"),
    path("runs/<uuid:run_id>/cells/<int:number>/", views.cell, name="cell"),
    path("tasks/", views.task_browser, name="tasks"),
    path("manual/", views.manual_file, name="manual"),
    path("manual/<path:name>", views.manual_file, name="manual-file"),
    path("enter/", access.enter, name="enter"),
    path("health", health.health, name="health"),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]
handler400 = refusals.bad_request
handler404 = refusals.not_found
handler500 = refusals.server_error
