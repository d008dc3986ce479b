from memcli.api.base import Base


class Assisting(Base):
    pass
