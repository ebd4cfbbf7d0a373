package dev.replicheck.runtime.entity;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks the services of an entity's components, and sorts providers first. */
final class ActivationOrder {
    private final Entity entity;
    private final List<Services> all = new ArrayList<>();
    private final List<Services> visiting = new ArrayList<>();
    private final List<Component> order = new ArrayList<>();

    private ActivationOrder(Entity entity) {
        this.entity = entity;
    }

    static List<Component> of(Entity entity) {
        ActivationOrder sorter = new ActivationOrder(entity);
        for (Component component : entity.components()) {
            Services services = new Services(component);
            component.declareServices(services);
            sorter.all.add(services);
        }
        sorter.all.forEach(sorter::check);
        sorter.all.forEach(sorter::visit);
        return sorter.order;
    }

    private void check(Services services) {
        for (Class<?> service : services.required) {
            if (otherProvider(services, service) == null) {
                throw refuse(services.componentName() + " requires " + service.getSimpleName()
                        + ", which no other component provides");
            }
        }
        for (Class<?> service : services.incompatible) {
            Services provider = otherProvider(services, service);
            if (provider != null) {
                throw refuse(
                        provider.component.getClass() == services.component.getClass()
                                ? "it can have only one " + services.componentName()
                                : services.componentName() + " is incompatible with " + service.getSimpleName()
                                        + ", which " + provider.componentName() + " provides");
            }
        }
    }

    private @Nullable Services otherProvider(Services asking, Class<?> service) {
        for (Services other : all) {
            if (other != asking && other.offers(service)) {
                return other;
            }
        }
        return null;
    }

    private void visit(Services services) {
        if (services.placed) {
            return;
        }
        int start = visiting.indexOf(services);
        visiting.add(services);
        if (start >= 0) {
            throw refuse(visiting.subList(start, visiting.size()).stream()
                    .map(Services::componentName)
                    .collect(Collectors.joining(" -> ", "its components wait for each other: ", "")));
        }
        for (Services other : all) {
            if (services.needFrom(other) != null) {
                visit(other);
            }
        }
        visiting.remove(visiting.size() - 1);
        services.placed = true;
        order.add(services.component);
    }

    private IllegalStateException refuse(String reason) {
        return new IllegalStateException("Entity '" + entity.name() + "' cannot activate: " + reason);
    }
}
