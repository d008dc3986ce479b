from memcli.api.base import Base


class Browsing(Base):
    pass
