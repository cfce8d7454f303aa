import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "linspector_web.settings")
# Opening a connection costs more than a progress request does. Only the web server keeps them:
# a worker's green threads each have their own, and would leave them open.
settings.DATABASES["default"].update(CONN_MAX_AGE=20, CONN_HEALTH_CHECKS=True)
application = get_wsgi_application()
