"""The site's settings for tests that run inside pytest's process, in a home of their own."""

import atexit
import os
import shutil
import tempfile

os.environ["LINSPECTOR_HOME"] = tempfile.mkdtemp(prefix="linspector-tests-")
atexit.register(shutil.rmtree, os.environ["LINSPECTOR_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
    os.environ.pop(name, None)

from linspector_web.settings import *  # noqa: E402, F403
