"""To be written."""

from cogs.base import Cog


class Privacy(Cog):
    pass
