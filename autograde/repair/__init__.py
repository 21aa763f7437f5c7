"""Pure functions from submitted cells to the cells that are run. Nothing here touches a file."""
