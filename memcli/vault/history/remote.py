"""The user's git remote."""

from __future__ import annotations

from dataclasses import dataclass

from memcli.errors import VaultError
from memcli.vault.git import Git, complaint
from memcli.vault.names import SETTINGS


@dataclass(slots=True)
class Remote:
    git: Git
    name: str
    branch: str
    local_branch: str
    chosen: bool
    """Whether the user's configuration names the branch."""

    @classmethod
    def of(cls, git: Git) -> Remote:
        local = git.optional("symbolic-ref", "--quiet", "--short", "HEAD")
        if not local or git.unfinished():
            raise VaultError(
                f"git is in the middle of something in {git.root}: a merge, a rebase or a detached HEAD. "
                "`git status` says how to finish it; then run `mem sync` again."
            )
        remotes = git.text("remote").split()
        preferred = (git.optional("config", f"branch.{local}.remote"), "origin", *remotes[:1])
        name = next((name for name in preferred if name and name in remotes), None)
        if name is None:
            raise VaultError(
                "This vault has no git remote. Make an empty, private repository, then run "
                f"`git -C {git.root} remote add origin URL` and `mem sync`."
            )
        upstream = git.optional("config", f"branch.{local}.merge")
        return cls(git, name, (upstream or local).removeprefix("refs/heads/"), local, bool(upstream))

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.name}/{self.branch}"

    def fetch(self) -> str | None:
        """The remote's newest commit, or `None` while it has none."""
        prefix = f"refs/remotes/{self.name}/"
        with self.git.writing():
            result = self.git.call(
                "fetch", "--quiet", "--no-tags", "--prune", "--", self.name, f"+refs/heads/*:{prefix}*"
            )
        if result.returncode:
            raise VaultError(
                f"Cannot fetch from the remote {self.name}: {complaint(result)}. Nothing was changed; "
                "check the connection and `git remote -v`, then run `mem sync` again."
            )
        listed = self.git.text("for-each-ref", "--format=%(refname)", prefix).split()
        branches = {ref.removeprefix(prefix) for ref in listed} - {"HEAD"}
        if len(branches) == 1 and not self.chosen:  # One machine calls it main, another master.
            self.branch = branches.pop()
        elif self.branch not in branches:
            self._refuse_second_vault(prefix, branches)
        return self.git.resolve(self.tracking_ref)

    def _refuse_second_vault(self, prefix: str, branches: set[str]) -> None:
        """Pushed to a branch of its own, this clone would seem in step and never meet the others."""
        for branch in sorted(branches):
            if self.git.optional("ls-tree", "--name-only", f"{prefix}{branch}", "--", SETTINGS):
                raise VaultError(
                    f"The remote {self.name} keeps its vault on the branch {branch}, and this one syncs with "
                    f"{self.branch}. To join them, run `git branch -u {self.name}/{branch}` in the vault, "
                    "then `mem sync`. To keep them apart, push this branch once with git."
                )

    def push(self, replacing: str | None = None) -> bool:
        """False if another clone pushed first. `replacing` is the commit whose history may be overwritten."""
        target = f"refs/heads/{self.branch}"
        lease = [f"--force-with-lease={target}:{replacing}"] if replacing else []
        with self.git.writing():
            result = self.git.call(
                "push",
                "--porcelain",
                "--set-upstream",
                *lease,
                "--",
                self.name,
                f"{self.local_branch}:{target}",
            )
        if (
            result.returncode
            and b"[rejected]" not in result.stdout
            and b"failed to update ref" not in result.stdout
        ):
            raise VaultError(
                f"Cannot push to the remote {self.name}: {complaint(result)}. Everything is saved here; "
                "run `mem sync` again once the remote accepts pushes."
            )
        return not result.returncode
