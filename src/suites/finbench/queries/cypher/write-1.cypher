CREATE (:Person {
  id: $personId, name: $personName, isBlocked: $isBlocked, createTime: $time,
  gender: $gender, birthday: $birthday, country: $country, city: $city
})
