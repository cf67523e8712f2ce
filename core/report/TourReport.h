// Words the list of tours and a walked tour, as text and as JSON.
#pragma once

#include "core/tour/Tour.h"

namespace lowerscope {

/// A stop of a tour, with what it was found to point at.
struct VisitedStop {
  TourStop stop;
  Analysis analysis;
  Place place;
};

std::string toursText(const std::vector<Tour> &tours);
std::string toursJson(const std::vector<Tour> &tours);
std::string tourText(const Tour &tour, const std::vector<VisitedStop> &stops);
std::string tourJson(const Tour &tour, const std::vector<VisitedStop> &stops);

} // namespace lowerscope
