package dev.replicheck.specs.entity;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.ArrayList;
import java.util.List;

/** A component with an explicit chunk, which notes every call that it gets. */
final class Lamp extends Component implements NetBindable {
    static final Game GAME = Game.builder()
            .components(Lamp.class)
            .network(context -> context.register(LampChunk.class, LampChunk::new))
            .build();

    static final Spawn<Lamp> SPAWN = Spawn.of("lamp", Lamp.class).with(NetBindingComponent.class);

    final List<String> calls = new ArrayList<>();
    LampChunk chunk = new LampChunk();

    @Override
    public ReplicaChunk getNetworkBinding() {
        calls.add("get");
        return chunk;
    }

    @Override
    public void setNetworkBinding(ReplicaChunk received) {
        chunk = (LampChunk) received;
        calls.add("set " + chunk.colour.get());
    }

    @Override
    public void unbindFromNetwork() {
        calls.add("unbind");
    }

    @Override
    protected void activate() {
        calls.add("activate");
        chunk.colour.onUpdate((colour, time) -> calls.add("update " + colour));
    }

    @Override
    protected void deactivate() {
        calls.add("deactivate");
    }

    static final class LampChunk extends ReplicaChunk {
        final DataSet<String> colour = new DataSet<>("white");
        final DataSet<Integer> flicker = new DataSet<>(0).unreliable();
        final DataSet<Float> brightness = new DataSet<>(0f).quantised(0, 3, 2);
        final DataSet<Double> heat = new DataSet<>(0.0).throttled(5);

        /** Goes on to the proxies if its argument is true. */
        final Rpc<Boolean> flash = Rpc.toAuthority().fromAnyClient().relay((loud, call) -> note(call) && loud);

        final Rpc0 dim = Rpc.toAuthority().handle(call -> note(call));
        final Rpc0 service = Rpc.toAuthority().fromWorkersOnly().handle(call -> note(call));
        final Rpc0 tap = Rpc.toAuthority().fromAnyClient().unreliable().handle(call -> note(call));

        final List<RpcContext> handled = new ArrayList<>();
        boolean bolted;

        private boolean note(RpcContext call) {
            return handled.add(call);
        }

        @Override
        protected boolean isReplicaMigratable() {
            return !bolted;
        }
    }
}
