"""To be written."""

from cogs.base import Cog


class Maps(Cog):
    pass
