from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Now


class Queue(models.Model):
    """What the broker does not know of a queue: whose turn it is, and if a worker takes from it."""

    name = models.CharField(primary_key=True, max_length=16)
    turn = models.BigIntegerField(default=0)  # the round in progress
    served = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def locked(cls, name: str) -> "Queue":
        """Until the transaction ends, so that runs that are started at once get separate turns."""
        return cls.objects.select_for_update().get_or_create(name=name)[0]

    @classmethod
    def report_served(cls, names: Iterable[str]) -> None:
        for name in names:
            if not cls.objects.filter(name=name).update(served=Now()):
                cls.objects.get_or_create(name=name, defaults={"served": Now()})

    @classmethod
    def is_served(cls, name: str) -> bool:
        lease = timedelta(seconds=settings.LEASE_SECONDS)
        return cls.objects.filter(name=name, served__gt=Now() - lease).exists()
