"""A client for the Drench daemon, and a reader of its recordings. docs/python.md is the manual."""

from drench._client import Client, Job, Session
from drench._error import Error
from drench._frame import Frame
from drench._recording import Recording

__all__ = ["Client", "Error", "Frame", "Job", "Recording", "Session"]
