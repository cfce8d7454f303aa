from typing import Literal

from linspector_web.kinds.base import RunRequest


class Units(RunRequest):
    kind: Literal["units"]


Request = Units
