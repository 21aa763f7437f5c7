"""`mlcourse site`: the course as a static website. It needs the extra `mlcourse[site]`."""
