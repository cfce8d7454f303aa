from linspector_web.models.detail import Detail
from linspector_web.models.queue import Queue
from linspector_web.models.run import MAX_NAME, Run
from linspector_web.models.status import Status
from linspector_web.models.upload import Role, Upload, files_of
from linspector_web.models.worker import Worker

__all__ = ["MAX_NAME", "Detail", "Queue", "Role", "Run", "Status", "Upload", "Worker", "files_of"]
