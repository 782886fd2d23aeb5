"""To be written."""

from cogs.base import Cog


class Party(Cog):
    pass
