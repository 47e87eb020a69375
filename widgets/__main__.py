from .server.command import referee

referee(prog_name="referee")
