from memcli.api.base import Base


class Correcting(Base):
    pass
