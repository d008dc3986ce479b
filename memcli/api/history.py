from memcli.api.base import Base


class History(Base):
    pass
