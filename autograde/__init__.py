"""The instructor's side of the course. Its public interface is the `mlcourse` command."""

__version__ = "1.1.0"
