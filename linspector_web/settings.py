"""Django's and Celery's settings, from the environment. docs/self-hosting.md lists each one."""

from logging import LogRecord
from typing import Any, get_args

import dj_database_url
import psutil

from linspector_web.config import assets, environment, memory
from probing.spec import Device
from probing_data.home import home, writing_in

GB = 10**9

HOME = home()
UPLOAD_ROOT, WORK_ROOT, ARTIFACT_ROOT = HOME / "uploads", HOME / "work", HOME / "artifacts"
STATIC_ROOT, QUEUE_ROOT = HOME / "static", HOME / "queue"
BULK_ROOT = HOME / "details"
for _folder in (HOME, UPLOAD_ROOT, WORK_ROOT, ARTIFACT_ROOT, BULK_ROOT, STATIC_ROOT, QUEUE_ROOT):
    with writing_in(HOME):
        _folder.mkdir(mode=0o700, parents=True, exist_ok=True)

# Limits
MAX_UPLOAD_BYTES = int(environment.number("LINSPECTOR_MAX_UPLOAD_GB", 16) * GB)
MAX_TASK_UPLOAD_BYTES = int(environment.number("LINSPECTOR_MAX_TASK_UPLOAD_GB", 1) * GB)
DISK_RESERVE_BYTES = int(environment.number("LINSPECTOR_DISK_RESERVE_GB", 1) * GB)
UPLOADS_PER_VISITOR = int(environment.number("LINSPECTOR_UPLOADS_PER_VISITOR", 1000))
RUNS_PER_VISITOR = int(environment.number("LINSPECTOR_RUNS_PER_VISITOR", 64))
STUDY_RUNS_PER_VISITOR = int(environment.number("LINSPECTOR_STUDY_RUNS_PER_VISITOR", 2000))
REQUESTS_PER_MINUTE = int(environment.number("LINSPECTOR_REQUESTS_PER_MINUTE", 6000))
OPEN_REQUESTS_PER_VISITOR = int(environment.number("LINSPECTOR_OPEN_REQUESTS_PER_VISITOR", 1000))
STALL_SECONDS = environment.number("LINSPECTOR_STALL_SECONDS", 60)
# What all the jobs of one worker may hold together.
JOB_MEMORY_BYTES = int(
    environment.number("LINSPECTOR_JOB_MEMORY_GB", 0.75 * memory.total() / GB) * GB
)
# The same for all workers on this host, of which a container's limit may bound just one.
HOST_MEMORY_BYTES = max(JOB_MEMORY_BYTES, int(0.75 * psutil.virtual_memory().total))
# The same for the web server's looks inside uploads.
LOOK_MEMORY_BYTES = min(JOB_MEMORY_BYTES, int(0.15 * memory.total()))
JOB_SECONDS = environment.number("LINSPECTOR_JOB_MINUTES", 720) * 60
# How many runs one worker does at a time, in each queue.
SLOTS = {
    "steps": 4,
    "vectors": int(environment.number("LINSPECTOR_VECTOR_RUNS", 2)),
    "models": int(environment.number("LINSPECTOR_MODEL_RUNS", 1)),
}
WORKER_QUEUES = environment.choices("LINSPECTOR_QUEUES", SLOTS)
# Jobs read it from the environment, as the command does. A wrong one stops start-up.
environment.choice("LINSPECTOR_DEVICE", get_args(Device))
# A run whose worker is silent for this long counts as lost.
LEASE_SECONDS = environment.number("LINSPECTOR_LEASE_SECONDS", 30)

# Security
DEBUG = environment.flag("LINSPECTOR_DEBUG")
SECRET_KEY = environment.text("LINSPECTOR_SECRET_KEY") or environment.stored_secret(HOME / "secret")
ACCESS_KEY = environment.text("LINSPECTOR_ACCESS_KEY")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += environment.text("LINSPECTOR_ALLOWED_HOSTS").replace(",", " ").split()
_URL = environment.address("LINSPECTOR_URL")
if _URL:
    ALLOWED_HOSTS.append(_URL.hostname or "")
    CSRF_TRUSTED_ORIGINS = [f"{_URL.scheme}://{_URL.netloc}"]
_TLS = _URL is not None and _URL.scheme == "https"
PROXIES = int(environment.number("LINSPECTOR_PROXIES", 1 if _TLS else 0))
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _TLS
if _TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^health$", r"^static/icon\.svg$"]  # for health checks
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Django
INSTALLED_APPS = [
    "django_celery_results",  # first, so that our admin can take its models off the list
    "linspector_web",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "linspector_web.security.middleware.content_security_policy",
    "linspector_web.api.tus.middleware",
    "django.middleware.common.CommonMiddleware",
    "linspector_web.security.limits.limit_request_rate",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "linspector_web.security.access.require_access_key",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "linspector_web.security.middleware.Outages",
]
ROOT_URLCONF = "linspector_web.urls"
WSGI_APPLICATION = "linspector_web.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets.ROOT / "templates", assets.RUN_TYPES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": assets.TEMPLATE_BUILTINS,
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [] if assets.IN_PACKAGE else [assets.ROOT / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(environment.server_url("DATABASE_URL"))
    if environment.text("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "linspector.sqlite3"}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # The site and the worker write at once: wait for the lock, and never block a reader.
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 20,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }


def _not_health(record: LogRecord) -> bool:
    """Django logs every 503 as an error, but that of /health is an answer to a monitor."""
    path = getattr(getattr(record, "request", None), "path", None)
    return (path, getattr(record, "status_code", None)) != ("/health", 503)


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"not_health": {"()": "django.utils.log.CallbackFilter", "callback": _not_health}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "linspector_web": {"level": environment.text("LINSPECTOR_LOG_LEVEL").upper() or "INFO"},
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["not_health"]},
    },
}

# Celery
EMBEDDED_BROKER = not environment.text("CELERY_BROKER_URL")
if EMBEDDED_BROKER:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "linspector_web.worker.transport:Transport"
else:
    # These two, because Celery prefers the variable as it stands to a setting of the same name.
    CELERY_BROKER_READ_URL = CELERY_BROKER_WRITE_URL = environment.server_url("CELERY_BROKER_URL")
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0}  # a request must not wait for the broker
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1}
CELERY_RESULT_BACKEND = "django-db"
CELERY_TASK_IGNORE_RESULT = True  # result rows carry progress only
CELERY_TASK_CREATE_MISSING_QUEUES = False
CELERY_WORKER_SEND_TASK_EVENTS = not EMBEDDED_BROKER  # for Flower
CELERY_WORKER_CONSUMER = "linspector_web.worker.consumer:Consumer"
CELERY_WORKER_POOL = "threads"  # for a plain `celery worker`: all runs share one process's SLOTS
CELERY_WORKER_CONCURRENCY = 100 + sum(SLOTS.values())  # SLOTS bounds the real work
CELERY_WORKER_ENABLE_PREFETCH_COUNT_REDUCTION = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
