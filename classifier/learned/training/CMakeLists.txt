# `cmake --build build --target learned-weights` trains the screen again. Nothing else needs liblinear.
find_library(LIBLINEAR linear)
if(NOT LIBLINEAR)
  add_custom_target(learned-weights COMMAND echo "Install liblinear-dev, then configure again." COMMAND false)
  return()
endif()

# Built from its few sources, so that new weights do not rebuild the trainer.
add_executable(train-screen EXCLUDE_FROM_ALL train_main.cc ../features.cc ../model.cc ../word_classes.cc
               ../../words/pieces.cc ../../effects/vocabulary.cc)
target_link_libraries(train-screen PRIVATE gatesh_base ${LIBLINEAR})
add_custom_target(learned-weights
  COMMAND train-screen ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/classifier/learned/weights.inc)
