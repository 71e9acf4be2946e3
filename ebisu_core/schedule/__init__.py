"""Unattended runs. A `supervisor` hands a job to a `worker` process, which does it in `jobs`."""
