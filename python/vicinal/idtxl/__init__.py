"""Estimators for IDTxl.

>>> vicinal.idtxl.register()
>>> settings = {"cmi_estimator": "VicinalKraskovCMI", ...}
"""

from ._estimators import VicinalKraskovAIS, VicinalKraskovCMI, VicinalKraskovMI, VicinalKraskovTE
from ._known_code import UnknownIDTxlWarning
from ._register import register

__all__ = [
    "UnknownIDTxlWarning",
    "VicinalKraskovAIS",
    "VicinalKraskovCMI",
    "VicinalKraskovMI",
    "VicinalKraskovTE",
    "register",
]
