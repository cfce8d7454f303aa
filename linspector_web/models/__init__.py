from linspector_web.models.detail import Detail
from linspector_web.models.run import Run, Status
from linspector_web.models.upload import Content, Role, Upload
from linspector_web.models.worker import Worker

__all__ = ["Content", "Detail", "Role", "Run", "Status", "Upload", "Worker"]
