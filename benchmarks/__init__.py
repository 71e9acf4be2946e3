"""Times Ebisu as its users run it, beside dlt where dlt does the same job."""
