"""The environments for Prime Intellect's `verifiers`, in its current API and its classic one."""

from importlib.util import find_spec

if find_spec("verifiers") is None:
    raise ImportError("the training environments need `pip install 'callward[verifiers]'`")

import verifiers

IS_CLASSIC = hasattr(verifiers, "MultiTurnEnv")
