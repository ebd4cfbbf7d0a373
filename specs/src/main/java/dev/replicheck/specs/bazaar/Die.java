package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;

/** A die that lies on a match's table for a moment. It is only for show, so it is not saved. */
public final class Die extends NetworkBehaviour {
    /** The side that is up. */
    public final NetworkVariable<Integer> face = new NetworkVariable<>(1);

    /** Creates a die. */
    public Die() {}

    @Override
    protected void onGainedAuthority() {
        timers().after(Match.LENGTH, () -> worker().despawn(entity()));
    }
}
