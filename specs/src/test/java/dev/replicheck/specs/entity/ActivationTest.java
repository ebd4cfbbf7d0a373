package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.entity.TickHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ActivationTest {
    private final EntityContext context = new EntityContext();
    private final Entity ship = new Entity(new EntityId(1), "ship");
    private final List<String> log = new ArrayList<>();

    @Test
    @Tag("E1")
    void componentsCannotChangeWhileTheEntityIsActive() {
        Hull hull = new Hull();
        ship.add(hull).activate(context);

        assertThatThrownBy(() -> ship.add(new Reactor()))
                .hasMessage("Cannot add Reactor while entity 'ship' is active");
        assertThatThrownBy(() -> ship.remove(hull)).hasMessage("Cannot remove Hull while entity 'ship' is active");
        assertThat(context.find(ship.id())).contains(ship);

        ship.deactivate();
        ship.add(new Reactor()).remove(hull);
        assertThat(ship.components()).singleElement().isInstanceOf(Reactor.class);
        assertThat(context.entities()).isEmpty();
    }

    @Test
    @Tag("E1")
    void aComponentBelongsToOneEntityAndAnIdToOneActiveEntity() {
        Hull hull = new Hull();
        ship.add(hull).activate(context);
        Entity twin = new Entity(ship.id(), "twin");

        assertThatThrownBy(() -> twin.add(hull)).hasMessage("This Hull is already part of entity 'ship'");
        assertThatThrownBy(() -> twin.activate(context)).hasMessageContaining("'ship' already has the id #1");
        assertThat(context.entities()).containsExactly(ship);
    }

    @Test
    @Tag("E1")
    void aFailedActivationIsUndone() {
        ship.add(new Hull()).add(new Component() {
            @Override
            protected void activate() {
                connect(TickHandler.BUS, (tick, delta) -> {});
                throw new IllegalStateException("no fuel");
            }
        });

        assertThatThrownBy(() -> ship.activate(context)).hasMessage("no fuel");

        assertThat(log).containsExactly("+Hull", "-Hull");
        assertThat(ship.isActive()).isFalse();
        assertThat(context.buses().on(TickHandler.BUS).hasHandlers()).isFalse();
    }

    @Test
    @Tag("E1")
    void anEntityThatDeactivatesItselfWhileActivatingFinishesFirst() {
        ship.add(new Component() {
            @Override
            protected void activate() {
                entity().deactivate();
            }
        });
        ship.add(new Hull()).activate(context);

        assertThat(log).containsExactly("+Hull", "-Hull");
        assertThat(ship.isActive()).isFalse();
    }

    @Test
    @Tag("E2")
    void providersActivateFirstAndDeactivateLast() {
        ship.add(new Hull()).add(new Laser()).add(new Radar()).add(new Reactor());

        ship.activate(context);
        ship.deactivate();

        assertThat(log)
                .containsExactly("+Hull", "+Reactor", "+Radar", "+Laser", "-Laser", "-Radar", "-Reactor", "-Hull");
    }

    @Test
    @Tag("E2")
    void aDependentServiceMayBeAbsent() {
        ship.add(new Laser()).add(new Reactor()).activate(context);

        assertThat(log).containsExactly("+Reactor", "+Laser");
    }

    @Test
    @Tag("E2")
    void aMissingServiceFailsBeforeAnythingActivates() {
        assertRefused("Laser requires Power, which no other component provides", new Laser());
    }

    @Test
    @Tag("E2")
    void aClashNamesBothComponents() {
        assertRefused("Sail is incompatible with Power, which Reactor provides", new Sail(), new Reactor());
    }

    @Test
    @Tag("E2")
    void aComponentIncompatibleWithItsOwnServiceIsUnique() {
        assertRefused("it can have only one Reactor", new Reactor(), new Reactor());
    }

    @Test
    @Tag("E2")
    void aCycleNamesItsComponents() {
        assertRefused("its components wait for each other: Pump -> Cooler -> Pump", new Pump(), new Cooler());
    }

    private void assertRefused(String reason, Component... components) {
        ship.add(new Hull());
        Stream.of(components).forEach(ship::add);

        assertThatThrownBy(() -> ship.activate(context)).hasMessage("Entity 'ship' cannot activate: " + reason);
        assertThat(log).isEmpty();
        assertThat(ship.isActive()).isFalse();
    }

    private interface Power {}

    private class Logged extends Component {
        private final Consumer<Services> declaration;

        Logged(Consumer<Services> declaration) {
            this.declaration = declaration;
        }

        @Override
        protected void declareServices(Services services) {
            declaration.accept(services);
        }

        @Override
        protected void activate() {
            log.add("+" + getClass().getSimpleName());
        }

        @Override
        protected void deactivate() {
            log.add("-" + getClass().getSimpleName());
        }
    }

    private final class Hull extends Logged {
        Hull() {
            super(services -> {});
        }
    }

    private final class Reactor extends Logged {
        Reactor() {
            super(services -> services.provides(Power.class).incompatibleWith(Power.class));
        }
    }

    private final class Radar extends Logged {
        Radar() {
            super(services -> services.requires(Power.class));
        }
    }

    private final class Laser extends Logged {
        Laser() {
            super(services -> services.requires(Power.class).dependsOn(Radar.class));
        }
    }

    private final class Sail extends Logged {
        Sail() {
            super(services -> services.incompatibleWith(Power.class));
        }
    }

    private final class Pump extends Logged {
        Pump() {
            super(services -> services.requires(Cooler.class));
        }
    }

    private final class Cooler extends Logged {
        Cooler() {
            super(services -> services.dependsOn(Pump.class));
        }
    }
}
