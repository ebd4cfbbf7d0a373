package dev.replicheck.specs.entity;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.bus.Bus;
import dev.replicheck.runtime.bus.BusAddress;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.bus.Buses;
import dev.replicheck.runtime.bus.Handlers;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.TickHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("E3")
class BusTest {
    private static final Bus<Alarm> ALARMS = Bus.of(Alarm.class);
    private static final AddressedBus<String, Alarm> DECKS = AddressedBus.of(String.class, Alarm.class);

    private final Buses buses = new EntityContext().buses();
    private final BusAddress<Alarm> alarms = buses.on(ALARMS);
    private final List<String> rung = new ArrayList<>();

    interface Alarm {
        boolean ring();
    }

    @Test
    void aBusIsLocalToItsNode() {
        alarms.connect(bell("here"));
        new EntityContext().buses().on(ALARMS).connect(bell("there"));

        alarms.send(Alarm::ring);

        assertThat(rung).containsExactly("here");
    }

    @Test
    void twoBusesOfOneHandlerTypeAreApart() {
        buses.on(Bus.of(Alarm.class)).connect(bell("another bus"));

        alarms.send(Alarm::ring);

        assertThat(rung).isEmpty();
    }

    @Test
    void anEventGoesToOneAddressAndABroadcastToAll() {
        buses.at(DECKS, "upper").connect(bell("upper"));
        buses.at(DECKS, "lower").connect(bell("lower"));

        buses.at(DECKS, "lower").send(Alarm::ring);
        buses.at(DECKS, "empty").send(Alarm::ring);
        buses.broadcast(DECKS, Alarm::ring);

        assertThat(rung).containsExactly("lower", "upper", "lower");
    }

    @Test
    void aBusForOneHandlerRefusesASecondUntilTheFirstLeaves() {
        BusAddress<Alarm> bridge = buses.at(AddressedBus.of(String.class, Alarm.class, Handlers.ONE), "bridge");
        BusConnection first = bridge.connect(bell("first"));

        assertThatThrownBy(() -> bridge.connect(bell("second")))
                .hasMessage("Bus Alarm takes one handler, and bridge already has one");

        first.disconnect();
        bridge.connect(bell("second"));
        bridge.send(Alarm::ring);
        assertThat(rung).containsExactly("second");
    }

    @Test
    void orderedHandlersRunLowestFirstAndEqualOnesAsTheyConnected() {
        BusAddress<Alarm> ordered = buses.on(Bus.of(Alarm.class, Handlers.ORDERED));
        ordered.connect(bell("late"), 5);
        ordered.connect(bell("a"));
        ordered.connect(bell("early"), -1);
        ordered.connect(bell("b"));

        ordered.send(Alarm::ring);

        assertThat(rung).containsExactly("early", "a", "b", "late");
        assertThatThrownBy(() -> alarms.connect(bell("x"), 1)).hasMessageContaining("is not ordered");
    }

    @Test
    void askingCollectsEachHandlersResult() {
        alarms.connect(() -> true);
        alarms.connect(() -> false);

        assertThat(alarms.ask(Alarm::ring)).containsExactly(true, false);
    }

    @Test
    void aHandlerThatDisconnectsOrConnectsDuringADispatchIsNotCalled() {
        List<BusConnection> doomed = new ArrayList<>();
        alarms.connect(() -> {
            doomed.forEach(BusConnection::disconnect);
            return alarms.connect(bell("new")).isConnected();
        });
        doomed.add(alarms.connect(bell("doomed")));
        alarms.connect(bell("last"));

        alarms.send(Alarm::ring);

        assertThat(rung).containsExactly("last");
    }

    @Test
    void anEventQueuedDuringADrainWaitsForTheNext() {
        alarms.connect(bell("bell"));
        alarms.queue(alarm -> alarms.queue(Alarm::ring));

        buses.drain();
        assertThat(rung).isEmpty();

        buses.drain();
        assertThat(rung).containsExactly("bell");
        assertThat(buses.hasQueuedEvents()).isFalse();
    }

    @Test
    void aQueuedEventThatThrowsLosesNoOther() {
        alarms.connect(bell("bell"));
        alarms.queue(alarm -> {
            throw new IllegalStateException("cracked");
        });
        alarms.queue(Alarm::ring);

        assertThatThrownBy(buses::drain).hasMessage("cracked");
        assertThat(rung).containsExactly("bell");
    }

    @Test
    @Tag("E4")
    void onlyAComponentOnTheTickBusTicksAndOnlyWhileItIsActive() {
        EntityContext node = new EntityContext();
        new Entity(new EntityId(1), "idle").add(new Clock(false)).activate(node);
        assertThat(node.wantsTicks()).isFalse();

        Entity busy = new Entity(new EntityId(2), "busy").add(new Clock(true));
        busy.activate(node);
        assertThat(node.wantsTicks()).isTrue();
        node.tick(7, ofMillis(16));
        busy.deactivate();
        node.tick(8, ofMillis(16));

        assertThat(rung).containsExactly("busy at 7");
        assertThat(node.wantsTicks()).isFalse();
    }

    private Alarm bell(String name) {
        return () -> rung.add(name);
    }

    private final class Clock extends Component implements TickHandler {
        private final boolean connects;

        Clock(boolean connects) {
            this.connects = connects;
        }

        @Override
        protected void activate() {
            if (connects) {
                connect(TickHandler.BUS, this);
            }
        }

        @Override
        public void onTick(long tick, Duration delta) {
            rung.add(entity().name() + " at " + tick);
        }
    }
}
