package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.util.Map;
import java.util.stream.IntStream;

/** A correct behaviour that goes to the very limits, and tries to go past them. */
final class Giant extends NetworkBehaviour implements NetBindable {
    static final class Dials extends ReplicaChunk {
        final DataSet<Float> coarse = new DataSet<>(0f).quantised(0, 1, 1);
        final DataSet<Double> fine = new DataSet<>(0.0).quantised(-1, 1, 32);
        final DataSet<Double> even = new DataSet<>(0.0).quantised(-1, 1, 16);
    }

    final NetworkMap<Integer, Integer> nothing = new NetworkMap<>(6);
    final NetworkMap<Integer, Integer> vast = new NetworkMap<>(8 << 20);

    /** It has room for exactly two entries. */
    final NetworkMap<Integer, Integer> pair = new NetworkMap<>(32);

    @Setting
    final NetworkMap<Integer, Integer> preset = new NetworkMap<>(32);

    @Persist
    final NetworkMap<byte[], byte[]> hoard = new NetworkMap<>(65_535);

    @SyncHistory(ticks = 1)
    final NetworkVariable<Integer> glance = new NetworkVariable<>(0);

    @SyncHistory(ticks = 1_024)
    final NetworkVariable<Integer> saga = new NetworkVariable<>(0);

    @VisibleTo(Audience.CHOSEN)
    final NetworkVariable<String> decree = new NetworkVariable<>("");

    final Rpc<String> roar = Rpc.toClients().unreliable().handle((text, context) -> {});
    final Rpc<String> recite = Rpc.toClients().handle((text, context) -> {});

    private Dials dials = new Dials();

    /** These run before the codecs are known. */
    Giant() {
        preset.put(9, 9);
        hoard.put(new byte[] {1}, new byte[] {1});
        hoard.replace(new byte[] {1}, new byte[] {1}, new byte[] {2});
        if (hoard.containsValue(new byte[] {2})) {
            hoard.remove(new byte[] {1}, new byte[] {2});
        }
        hoard.add(new byte[] {1}, new byte[] {3});
        saga.onChanged((before, after) -> glance.trySet(after));
        saga.set(1);
    }

    /** With a level whose export fills a map to its limit. */
    static Game game() {
        Game bare = Game.builder()
                .components(Giant.class)
                .network(context -> context.register(Dials.class, Dials::new))
                .tickRate(30)
                .build();
        String peak = """
                {"entities": {"giant": {
                  "Giant": {"preset": [{"key": 1, "value": 1}, {"key": 2, "value": 2}]},
                  "NetBindingComponent": {},
                  "PersistentEntity": {}
                }}}""";
        return bare.toBuilder()
                .level(SliceLibrary.ofTexts(bare.componentTypes(), Map.of("peak.json", peak))
                        .load("peak"))
                .build();
    }

    void stretch() {
        nothing.trySet(1, 1);
        vast.put(1, 1);
        pair.putAll(Map.of(1, 1, 2, 2));
        pair.put(2, 3);
        if (pair.trySet(3, 3)) {
            saga.set(pair.get(3));
        }
        refused(() -> pair.putAll(Map.of(1, 0, 4, 4)));
        byte[] key = {2};
        hoard.put(key, new byte[] {1});
        key[0]++;
        hoard.add(key, new byte[] {2});
        saga.set(saga.valueAt(node().tick()).orElseThrow() + 1);
        if (decree.trySet("!".repeat(70_000))) {
            saga.set((int) decree.get().charAt(0));
        }
        decree.showTo(IntStream.range(0, 1_024).mapToObj(i -> "p" + i).toList());
        roar.call("!".repeat(998));
        recite.call("!".repeat(2_000));
        dials.coarse.set(0.7f);
        dials.fine.set(0.123);
        dials.even.set(-0.77);
    }

    @Override
    public ReplicaChunk getNetworkBinding() {
        return dials;
    }

    @Override
    public void setNetworkBinding(ReplicaChunk chunk) {
        dials = (Dials) chunk;
    }

    @Override
    public void unbindFromNetwork() {}

    @Override
    protected void writeHandoverState(ByteWriter out) {
        out.writeRaw(new byte[65_535]);
    }

    @Override
    protected void readHandoverState(ByteReader in) {
        in.readRaw(65_535);
    }

    private void refused(Runnable write) {
        try {
            write.run();
        } catch (IllegalStateException tooLarge) {
            vast.merge(0, 1, Integer::sum);
        }
    }
}
