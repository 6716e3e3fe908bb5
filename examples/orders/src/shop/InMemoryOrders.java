package shop;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

public class InMemoryOrders implements OrderRepository {
  private final Map<Long, Order> orders = new HashMap<>();

  @Override
  public Optional<Order> find(long id) {
    return Optional.ofNullable(orders.get(id));
  }

  @Override
  public void save(Order order) {
    orders.put(order.id, order);
  }
}
