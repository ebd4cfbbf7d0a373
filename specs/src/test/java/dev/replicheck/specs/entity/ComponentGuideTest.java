package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.fields.Configuration;
import dev.replicheck.testkit.fields.Configurations;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ComponentGuideTest {
    // docs:begin guide-component
    static final class Door extends Component implements NetBindable {
        @Setting(description = "Knocks until it opens")
        @Range(min = 1, max = 5)
        int knocksNeeded = 1;

        DoorChunk chunk = new DoorChunk();

        boolean isOpen() {
            return chunk.knocks.get() >= knocksNeeded;
        }

        @Override
        public ReplicaChunk getNetworkBinding() { // where the door is spawned
            return chunk;
        }

        @Override
        public void setNetworkBinding(ReplicaChunk received) { // everywhere else
            chunk = (DoorChunk) received;
        }

        @Override
        public void unbindFromNetwork() {}
    }
    // docs:end guide-component

    // docs:begin guide-chunk
    static final class DoorChunk extends ReplicaChunk {
        final DataSet<Integer> knocks = new DataSet<>(0);
        final Rpc0 knock = Rpc.toAuthority().fromAnyClient().handle(call -> knocks.set(knocks.get() + 1));
    }
    // docs:end guide-chunk

    // docs:begin guide-game
    static final Game GAME = Game.builder()
            .components(Door.class, Bell.class)
            .network(context -> context.register(DoorChunk.class, DoorChunk::new))
            .build();

    static final Slice GATEHOUSE =
            SliceLibrary.beside(GAME.componentTypes(), Door.class).load("gatehouse");
    // docs:end guide-game

    static final class Plaque extends Component {}

    // docs:begin guide-bus
    interface Ringer {
        AddressedBus<EntityId, Ringer> BUS = AddressedBus.of(EntityId.class, Ringer.class);

        void ring();
    }

    static final class Bell extends Component {
        int rings;

        @Override
        protected void declareServices(Services services) {
            services.requires(Door.class).incompatibleWith(Bell.class);
        }

        @Override
        protected void activate() {
            connect(Ringer.BUS, entity().id(), () -> rings++);
        }
    }
    // docs:end guide-bus

    @Test
    void anEmptyComponentActivates() {
        EntityContext context = new EntityContext();
        Entity gate = new Entity(new EntityId(1), "gate").add(new Plaque());
        gate.activate(context);

        assertThat(context.entities()).containsExactly(gate);
    }

    @Test
    void theBellRingsOverItsBus() {
        EntityContext context = new EntityContext();
        Entity gate = new Entity(new EntityId(1), "gate").add(new Bell()).add(new Door());
        gate.activate(context);

        // docs:begin guide-send
        context.buses().at(Ringer.BUS, gate.id()).send(Ringer::ring);
        // docs:end guide-send

        assertThat(gate.get(Bell.class).rings).isEqualTo(1);
    }

    // docs:begin guide-spec
    @SimTest(seeds = 10)
    void theThirdKnockOpensTheGateEvenAcrossAHandover(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        Replicas<Door> gate = cluster.spawn(Spawn.of("north gate", GATEHOUSE, "gate", Door.class));
        cluster.settle();

        gate.runOn(alice, door -> door.chunk.knock.call());
        gate.runOn(alice, door -> door.chunk.knock.call());
        cluster.handOver(gate, cluster.worker(2));
        cluster.settle();
        assertThat(gate.on(alice).isOpen()).isFalse();

        gate.runOn(alice, door -> door.chunk.knock.call());
        cluster.settle();
        assertThat(gate.on(alice).isOpen()).isTrue();
    }
    // docs:end guide-spec

    @Property(seed = "1")
    void anyDoorOpensWithinFiveKnocks(@ForAll("doors") Configuration<Door> configuration) {
        Door door = configuration.create();
        assertThat(door.isOpen()).isFalse();

        IntStream.range(0, 5).forEach(i -> door.chunk.knock.call());
        assertThat(door.isOpen()).isTrue();
    }

    @Provide
    Arbitrary<Configuration<Door>> doors() {
        return Configurations.of(Door.class);
    }
}
