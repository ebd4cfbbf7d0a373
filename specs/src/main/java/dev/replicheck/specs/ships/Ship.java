package dev.replicheck.specs.ships;

import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.RpcCall;
import java.util.Collections;
import java.util.Optional;

/** A ship's bridge. It takes a pilot's orders from the network, and passes them on over buses. */
public final class Ship extends Component implements NetBindable {
    private ShipChunk chunk = new ShipChunk();

    /** Returns the player who flies the ship. */
    public Optional<String> pilot() {
        return Optional.of(chunk.pilot.get()).filter(name -> !name.equals(ShipChunk.NOBODY));
    }

    /** Returns how many shots the ship has ordered from its guns. */
    public int shotsOrdered() {
        return chunk.shotsOrdered.get();
    }

    /** Asks to become the pilot, which succeeds if there is none. */
    public RpcCall board() {
        return chunk.board.call();
    }

    /** Gives up being the pilot. */
    public RpcCall disembark() {
        return chunk.disembark.call();
    }

    /** Asks, as the pilot, to sail to a place. */
    public RpcCall steer(Vec3 destination) {
        return chunk.steer.call(destination);
    }

    /** Asks, as the pilot, to fire every gun. */
    public RpcCall fire() {
        return chunk.fire.call();
    }

    @Override
    public ReplicaChunk getNetworkBinding() {
        chunk.bind(this);
        return chunk;
    }

    @Override
    public void setNetworkBinding(ReplicaChunk received) {
        chunk = (ShipChunk) received;
        chunk.bind(this);
    }

    @Override
    public void unbindFromNetwork() {
        chunk.bind(null);
    }

    @Override
    protected void declareServices(Services services) {
        services.requires(Engine.class).incompatibleWith(Ship.class);
    }

    void tellEngine(Vec3 destination) {
        buses().at(Helm.BUS, entity().id()).send(helm -> helm.steer(destination));
    }

    int tellGuns() {
        return Collections.frequency(buses().at(Trigger.BUS, entity().id()).ask(Trigger::pull), true);
    }

    void announceVolley(String pilot) {
        buses().on(VolleyListener.BUS).send(listener -> listener.onVolley(this, pilot));
    }
}
