"""The kinds of run, each as the request that starts it.

A kind's job is jobs/KIND.py, and if it lasts, its page is pages/results/KIND.py.
"""

from typing import Annotated

from pydantic import Field

from linspector_web.kinds import probing, sieve, textcnn

AnyRequest = Annotated[probing.Request | sieve.Sieve | textcnn.Request, Field(discriminator="kind")]
