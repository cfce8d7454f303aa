import socket
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Now


class Worker(models.Model):
    """A host whose worker has answered a sweep, which shows scheduler and broker to work too."""

    host = models.CharField(primary_key=True, max_length=255)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.host

    @classmethod
    def report_alive(cls) -> None:
        cls.objects.update_or_create(host=socket.gethostname(), defaults={"seen": Now()})

    @classmethod
    def alive(cls) -> int:
        lease = timedelta(seconds=settings.LEASE_SECONDS)
        return cls.objects.filter(seen__gt=Now() - lease).count()
