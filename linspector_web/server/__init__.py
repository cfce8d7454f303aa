"""What stands between the web server and Django, so that a slow client holds up nobody else."""
