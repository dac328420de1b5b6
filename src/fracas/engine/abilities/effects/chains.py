"""homebrew.chain: the limit on abilities that trigger each other."""

from fracas.engine.state.scene import AnyScene

MAX_CHAIN_LENGTH = 12


def try_extend_chain(scene: AnyScene, ability_name: str) -> bool:
    """Count one more link and return True, unless the chain has its maximum length."""
    if scene.table.chain >= MAX_CHAIN_LENGTH:
        if log := scene.log:
            reason = f"abilities have set each other off {MAX_CHAIN_LENGTH} times"
            log.say("homebrew.chain", "chain", f"{ability_name} does not happen: {reason}")
        return False
    scene.table.chain += 1
    return True


def queue_chain_reset(scene: AnyScene) -> None:
    """After the first link, queue the reset behind the steps that the link has queued."""
    if scene.table.chain == 1:
        scene.then(_reset_chain)


def _reset_chain(scene: AnyScene) -> None:
    scene.table.chain = 0
