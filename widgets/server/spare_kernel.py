"""A kernel that is started ahead of the next page, so that the page need not wait for Python and its imports."""

import asyncio
from datetime import UTC, datetime
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager, ServerKernelManager
from jupyter_server.utils import ApiPath

from ..storage.folders import NOTEBOOKS

# The page that took the last one has the processor to itself for this long.
_REST_SECONDS = 1.5
_WARM_UP = f"--IPKernelApp.exec_lines=__import__('{__name__.partition('.')[0]}.ui.warm_up')"


class Kernel(ServerKernelManager):
    async def shutdown_kernel(self, now: bool = False, restart: bool = False) -> None:  # type: ignore[override]
        """Jupyter begins with an interrupt, for which a Python that is still starting prints a traceback."""
        # One that has yet to answer a page has nothing to lose.
        if self.execution_state == "starting" and self.provisioner:
            await self.provisioner.kill()
            now = True
        await super().shutdown_kernel(now, restart)


class KeepsASpare(AsyncMappingKernelManager):
    """The spare reads no game and no file of the referee's, so it cannot be out of date."""

    wanted = False
    _spare: "asyncio.Task[str] | None" = None

    def __init__(self, **settings: Any) -> None:
        super().__init__(kernel_manager_class=f"{__name__}.{Kernel.__name__}", **settings)  # type: ignore[no-untyped-call]
        self._launching = asyncio.Lock()

    async def _launch(self, **settings: Any) -> str:
        async with self._launching:
            return await super().start_kernel(**settings)

    def start_spare(self) -> None:
        if self.wanted and not self._spare:
            self._spare = asyncio.create_task(self._launch(path=ApiPath(str(NOTEBOOKS)), extra_arguments=[_WARM_UP]))

    def _spare_id(self) -> str:
        ready = self._spare and self._spare.done() and not self._spare.exception()
        return self._spare.result() if self._spare and ready else ""

    async def start_kernel(self, **settings: Any) -> str:  # type: ignore[override]
        spare, self._spare = self._spare, None
        asyncio.get_running_loop().call_later(_REST_SECONDS, self.start_spare)
        if spare and (kernel_id := await spare) in self:
            kernel: Any = self.get_kernel(kernel_id)
            if await kernel.is_alive():
                kernel.last_activity = datetime.now(UTC)  # Or it would be reclaimed as long abandoned.
                return kernel_id
        return await self._launch(**settings)

    async def close(self) -> None:
        """Jupyter cannot end a kernel halfway through its launch, so this waits for any, and lets no other begin."""
        self.wanted = False
        await self._launching.acquire()
        await self.shutdown_all()

    def in_use(self) -> list[str]:
        return [kernel_id for kernel_id in self.list_kernel_ids() if kernel_id != self._spare_id()]

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if kernel_id != self._spare_id():
            await super().cull_kernel_if_idle(kernel_id)  # type: ignore[no-untyped-call]
