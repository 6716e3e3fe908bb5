package shop;

import java.util.Optional;

public interface OrderRepository {
  Optional<Order> find(long id);

  void save(Order order);
}
