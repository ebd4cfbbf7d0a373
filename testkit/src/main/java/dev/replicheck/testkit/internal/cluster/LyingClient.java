package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.watch.Frames;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Makes one connection of an honest client that of a modified one. Its hello claims to hold entities that it does not, and
 * once it is admitted it asks for each of them.
 */
final class LyingClient implements HostStream.Tap {
    private final SimHost host;
    private final HostStream stream;
    private final Collection<EntityId> coveted;
    private final BooleanSupplier isAdmitted;
    private boolean hasClaimed;
    private boolean hasAsked;

    LyingClient(SimHost host, HostStream stream, Collection<EntityId> coveted, BooleanSupplier isAdmitted) {
        this.host = host;
        this.stream = stream;
        this.coveted = coveted;
        this.isAdmitted = isAdmitted;
    }

    @Override
    public byte[] onWrite(byte[] bytes) {
        if (hasClaimed || !(Frames.decode(bytes, false) instanceof ClientHello hello)) {
            return bytes;
        }
        hasClaimed = true;
        Set<EntityId> claimed = new LinkedHashSet<>(hello.held());
        claimed.addAll(coveted);
        ClientHello lie = new ClientHello(
                hello.protocol(),
                hello.player(),
                hello.token(),
                hello.boot(),
                hello.attempt(),
                hello.key(),
                hello.schema(),
                List.copyOf(claimed),
                hello.credentials());
        return Wire.frame(lie);
    }

    @Override
    public void onRead(byte[] bytes, int from, int to) {
        if (!hasAsked) {
            host.schedule(0, 0, this::ask);
        }
    }

    private void ask() {
        if (!hasAsked && isAdmitted.getAsBoolean()) {
            hasAsked = true;
            coveted.forEach(id -> stream.write(Wire.frame(new Want(id))));
            stream.flush();
        }
    }
}
