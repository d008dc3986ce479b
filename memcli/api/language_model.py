from memcli.api.base import Base


class LanguageModel(Base):
    pass
