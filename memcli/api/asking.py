from memcli.api.base import Base


class Asking(Base):
    pass
