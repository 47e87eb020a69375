"""A kernel that is started ahead of the next page, so that the page need not wait for Python and its imports."""

import asyncio
from datetime import UTC, datetime
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from jupyter_server.utils import ApiPath

from ..storage.folders import NOTEBOOKS

# The page that took the last one has the processor to itself for this long.
_REST_SECONDS = 1.5
_WARM_UP = f"--IPKernelApp.exec_lines=__import__('{__name__.partition('.')[0]}.ui.warm_up')"


class KeepsASpare(AsyncMappingKernelManager):
    """The spare reads no game and no file of the referee's, so it cannot be out of date."""

    wanted = False
    _spare: "asyncio.Task[str] | None" = None

    def start_spare(self) -> None:
        if self.wanted and not self._spare:
            starting = super().start_kernel(path=ApiPath(str(NOTEBOOKS)), extra_arguments=[_WARM_UP])
            self._spare = asyncio.ensure_future(starting)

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
        return await super().start_kernel(**settings)

    def in_use(self) -> list[str]:
        return [kernel_id for kernel_id in self.list_kernel_ids() if kernel_id != self._spare_id()]

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if kernel_id != self._spare_id():
            await super().cull_kernel_if_idle(kernel_id)  # type: ignore[no-untyped-call]
