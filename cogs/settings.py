"""To be written."""

from cogs.base import Cog


class Settings(Cog):
    pass
