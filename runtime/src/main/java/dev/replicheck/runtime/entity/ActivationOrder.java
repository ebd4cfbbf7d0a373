package dev.replicheck.runtime.entity;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks the services of an entity's components, and sorts providers first. */
final class ActivationOrder {
    private final String entity;
    private final Services[] all;
    private final List<Services> visiting = new ArrayList<>();
    private final List<Component> order = new ArrayList<>();

    private ActivationOrder(String entity, Services[] all) {
        this.entity = entity;
        this.all = all;
    }

    static Component[] of(String entity, Component[] components) {
        Services[] all = new Services[components.length];
        boolean anyWaits = false;
        for (int i = 0; i < all.length; i++) {
            all[i] = new Services(components[i]);
            components[i].declareServices(all[i]);
            anyWaits |= all[i].awaited.length > 0;
        }
        ActivationOrder sorter = new ActivationOrder(entity, all);
        for (Services services : all) {
            sorter.check(services);
        }
        if (!anyWaits) {
            return components;
        }
        for (Services services : all) {
            sorter.visit(services);
        }
        return sorter.order.toArray(new Component[0]);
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
            if (services.waitsFor(other)) {
                visit(other);
            }
        }
        visiting.remove(visiting.size() - 1);
        services.placed = true;
        order.add(services.component);
    }

    private IllegalStateException refuse(String reason) {
        return new IllegalStateException("Entity '" + entity + "' cannot activate: " + reason);
    }
}
