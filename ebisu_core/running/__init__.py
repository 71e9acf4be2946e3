"""Runs sources. A `supervisor` hands a job to a `worker` process, which does it in `jobs`."""
