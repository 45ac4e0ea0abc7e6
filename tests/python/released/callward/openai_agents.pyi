class GuardedAgent(Agent[TContext]):
    policy: Source = field(kw_only=True)
    cwd: str | PathLike[str] | None = field(default=None, kw_only=True)
    disk: bool = field(default=True, kw_only=True)
