from memcli.api.base import Base


class Watching(Base):
    pass
