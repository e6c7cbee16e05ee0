CREATE (:Company {
  id: $companyId, name: $companyName, isBlocked: $isBlocked, createTime: $time,
  country: $country, city: $city, business: $business, description: $description, url: $url
})
